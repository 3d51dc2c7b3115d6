"""Frozen codecs between waveforms and the latents that a block flow model makes."""
