"""One module for each page. A view reads the request, calls the store and renders."""
