"""The web interface. It reads the metadata database, and changes it through `operations`."""
