"""Block flow matching: a diffusion transformer that speaks 32 frames at a time."""
