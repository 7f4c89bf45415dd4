"""The browser: the chat, the 3D table and the trace viewer."""
