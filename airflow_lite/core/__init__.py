"""Plain data and pure rules. Nothing here touches a file, a database or another layer."""
