"""One parse of a file, its captures, and the comparison of two trees."""
