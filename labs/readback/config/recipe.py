"""A training recipe."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from readback.config.document import Node, suggest
from readback.config.settings import (
    BesideTheFile,
    Device,
    ExistingFile,
    ExistingFolder,
    HubModel,
    Name,
    Settings,
)
from readback.config.systems.piper import TEACHER_VOICE, PiperVoice, piper_voice
from readback.files import digest, file_sha256
from readback.models.activation_names import ActivationName
from readback.models.blockflow.shape import PAPER, FlowShape
from readback.models.oscillatts.shape import OscillaShape
from readback.shipped import shipped

LOCATIONS = {"model", "teacher", "wordnet", "texts", "recordings", "codec", "corpus"}

_FROM_TEACHERS = ("wordnet", "sentences", "voices")
_Beta = Annotated[float, Field(ge=0, lt=1)]


class Schedule(Settings):
    model: str
    rate: PositiveFloat
    seed: NonNegativeInt
    checkpoint_every: PositiveInt

    def weights_in(self, out: Path, data: Mapping[str, str] | None = None) -> Path:
        """A folder for each recipe and its data keeps one from resuming another's checkpoint."""
        settings = self.model_dump(mode="json", exclude=LOCATIONS) | dict(data or {})
        name = digest([settings, list(map(file_sha256, self._learns_from()))])[:12]
        return out / f"{self.model}-{name}" / f"{self.model}.safetensors"

    def _learns_from(self) -> list[Path]:
        """Files of the user's own, which can change under one name."""
        return []


class OnADevice(Schedule):
    device: Device = "cpu"
    bfloat16: bool = False


class FromWordNet(Schedule):
    """From a teacher's readings of WordNet's examples."""

    wordnet: BesideTheFile
    sentences: PositiveInt

    def _learns_from(self) -> list[Path]:
        return [*super()._learns_from(), *sorted(self.wordnet.glob("data.*"))]


class TalkerRecipe(FromWordNet):
    model: Literal["talker"]
    teacher: PiperVoice = TEACHER_VOICE
    steps: PositiveInt
    codes: PositiveInt
    ids_per_batch: PositiveInt


class FlowRecipe(OnADevice):
    model: Literal["blockflow"]
    layers: int = Field(FlowShape.layers, ge=1, le=128)
    width: int = Field(FlowShape.width, ge=8, le=8192)
    heads: PositiveInt = FlowShape.heads
    steps: PositiveInt
    frames_per_batch: PositiveInt

    @model_validator(mode="after")
    def _heads_divide_the_width(self) -> Self:
        if self.width % (4 * self.heads):
            raise ValueError("`width` must be a multiple of four times `heads`")
        return self


class TaughtFlowRecipe(FromWordNet, FlowRecipe):
    teacher: PiperVoice = TEACHER_VOICE


class RecordedFlowRecipe(FlowRecipe):
    texts: ExistingFile
    recordings: ExistingFolder
    codec: HubModel
    layers: int = Field(PAPER.layers, ge=1, le=128)
    width: int = Field(PAPER.width, ge=8, le=8192)
    heads: PositiveInt = PAPER.heads


class OscillaRecipe(OnADevice):
    model: Literal["oscillatts"]
    accent: Literal["en", "en-us"] = "en-us"
    activation: ActivationName = OscillaShape.activation
    width: int = Field(OscillaShape.width, ge=8, le=4096)
    decoder_width: int = Field(OscillaShape.decoder_width, ge=8, le=4096)
    decoder_blocks: int = Field(OscillaShape.decoder_blocks, ge=1, le=64)
    style: int = Field(OscillaShape.style, ge=4, le=1024)
    epochs: tuple[PositiveInt, NonNegativeInt]  # of each stage
    batch: PositiveInt
    crop: int = Field(ge=8)
    betas: tuple[_Beta, _Beta]
    decay: NonNegativeFloat
    muon: bool = False
    speech_model: HubModel = "microsoft/wavlm-base-plus"
    speech_layers: PositiveInt = 12
    judged: PositiveInt | None = None  # crops of a batch that the discriminator hears; else all

    def _learns_from(self) -> list[Path]:
        own = Path(self.speech_model).glob("*") if Path(self.speech_model).is_absolute() else ()
        return [*super()._learns_from(), *sorted(filter(Path.is_file, own))]


class TaughtOscillaRecipe(FromWordNet, OscillaRecipe):
    voices: dict[Name, PiperVoice] = Field(min_length=1)

    @model_validator(mode="after")
    def _each_voice_reads(self) -> Self:
        if self.sentences < len(self.voices):
            raise ValueError("there must be at least one of the `sentences` for each voice")
        return self

    def _learns_from(self) -> list[Path]:
        own = (piper_voice(each) for each in self.voices.values() if Path(each).is_absolute())
        return [*super()._learns_from(), *(file for voice in own for file in voice.files())]


class RecordedOscillaRecipe(OscillaRecipe):
    corpus: ExistingFolder
    emotions: tuple[str, ...] = Field(("Angry", "Happy", "Sad"), min_length=1)  # of ESD


Recipe = (
    TalkerRecipe
    | TaughtFlowRecipe
    | RecordedFlowRecipe
    | TaughtOscillaRecipe
    | RecordedOscillaRecipe
)


def read_recipe(root: Node) -> Recipe:
    """Its own keys, over those of the shipped recipe that it `extends`."""
    fields = dict(root.value)
    if "extends" in fields:
        base, known = str(fields.pop("extends")), shipped("recipes")
        if base not in known:
            raise root["extends"].error(f"{base!r} is not a shipped recipe; {suggest(base, known)}")
        replaced = _FROM_TEACHERS if fields.keys() & {"corpus", "recordings"} else ()
        inherited = Node.load(known[base]).value
        fields = {key: inherited[key] for key in inherited if key not in replaced} | fields
    return root.validate(_kind_of(root, fields), fields)


def _kind_of(root: Node, fields: Mapping[str, object]) -> type[Recipe]:
    match model := str(fields.get("model", "")):
        case "talker":
            return TalkerRecipe
        case "blockflow" if fields.keys() & {"texts", "recordings", "codec"}:
            return RecordedFlowRecipe
        case "blockflow":
            return TaughtFlowRecipe
        case "oscillatts" if "voices" in fields:
            return TaughtOscillaRecipe
        case "oscillatts" if "corpus" in fields:
            return RecordedOscillaRecipe
        case "oscillatts":
            root.refuse_unknown(
                fields, RecordedOscillaRecipe.model_fields | TaughtOscillaRecipe.model_fields
            )
            raise root.error(
                "it needs a `corpus`: write a recipe of two lines, "
                "`extends: oscillatts-paper` and `corpus: <your LJSpeech or ESD folder>`"
            )
    place = root["model"] if "model" in root.value else root
    known = ("talker", "blockflow", "oscillatts")
    raise place.error(f"unknown `model` {model!r}; {suggest(model, known)}")
