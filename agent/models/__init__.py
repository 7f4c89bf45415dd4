"""Language models: the embedded one, GGUF files and remote endpoints."""
