"""The dialogs that change runs and task instances. GET previews, and POST acts."""
