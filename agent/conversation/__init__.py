"""What passes between the user and the graph, and what is kept from one request to the next."""
