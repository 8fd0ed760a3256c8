"""Where models and bodies stand, and who touches whom. It rolls no dice."""
