"""What runs only inside the component, where componentize-py supplies `wit_world`."""
