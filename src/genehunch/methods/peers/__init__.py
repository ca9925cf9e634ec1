"""The methods of the tools in wide use, a module each."""
