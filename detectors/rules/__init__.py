"""One module for each family of rules. The catalogue discovers them; none imports another."""
