"""Reports: one HTML file each, with its style and figures inside, that opens offline."""
