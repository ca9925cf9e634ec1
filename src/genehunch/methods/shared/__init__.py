"""What several methods are made of. Nothing here is a method."""
