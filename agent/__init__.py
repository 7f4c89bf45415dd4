"""The graph that turns a request into a checked result, with its models, sandbox and traces."""
