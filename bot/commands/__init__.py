"""What the local subcommands do, once their options are parsed."""
