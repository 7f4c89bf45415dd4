"""The two baselines: the tutorial design that armchat grew from, on the same world and in the same sandbox."""
