"""VoxCPM's AudioVAE, the codec of the TC-DBI paper. VoxCPM1.5's has 25 frames a second."""

import json
import runpy
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from readback.adapter import Floats
from readback.errors import InputError


class VoxCpmCodec:
    def __init__(self, weights: Path, device: str) -> None:
        """`weights` is a model's audiovae.safetensors or audiovae.pth, beside its config.json."""
        config = json.loads(weights.with_name("config.json").read_bytes())
        if config.get("architecture", "voxcpm").lower() != "voxcpm":
            raise InputError(
                f"{weights.parent}: only the AudioVAE of VoxCPM 1 and 1.5 is supported"
            )
        if weights.suffix == ".safetensors":
            tensors = safetensors.torch.load_file(weights)
        else:
            saved = torch.load(weights, "cpu", weights_only=True)
            tensors = saved.get("state_dict", saved)
        self._vae, self._device = audio_vae(config.get("audio_vae_config") or {}), device
        self._vae.load_state_dict(tensors)
        self._vae.to(device).eval()
        self.sample_rate, self.latent = self._vae.sample_rate, self._vae.latent_dim

    def ids(self, text: str) -> Tensor:
        return torch.tensor(list(text.encode()), dtype=torch.long)

    @torch.no_grad()
    def encode(self, samples: Floats, text: str) -> Tensor:
        waveform = torch.from_numpy(samples)[None, None].to(self._device)
        return self._vae.encode(waveform, self.sample_rate)[0].T.cpu().contiguous()

    @torch.no_grad()
    def decode(self, latents: Tensor) -> Floats:
        return self._vae.decode(latents.T[None].to(self._device))[0, 0].cpu().numpy()


def audio_vae(config: dict[str, Any]) -> Any:
    """From the makers' own file, which needs none of the packages that `import voxcpm` does."""
    try:
        file = distribution("voxcpm").locate_file("voxcpm/modules/audiovae/audio_vae.py")
    except PackageNotFoundError as error:
        raise InputError("this codec needs `pip install --no-deps voxcpm`") from error
    module = runpy.run_path(str(file))
    return module["AudioVAE"](module["AudioVAEConfig"](**config))
