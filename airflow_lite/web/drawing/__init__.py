"""The geometry of graphs and charts, as plain data that templates turn into SVG."""
