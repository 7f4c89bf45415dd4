"""The MuJoCo side of the world: the model, the two arms, and the paths that they follow."""
