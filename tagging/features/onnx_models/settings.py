"""What NAME.toml may say about NAME.onnx."""

import tomllib
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from jobs.errors import Refusal
from jobs.versions import without_version

# Of an entry's manifest too, which adds to these.
FORMAT = 1


class Settings(BaseModel):
    """Whatever is None is taken from the model's own shapes."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False, frozen=True)

    sample_rate: int = Field(16_000, ge=4000, le=192_000)
    window_seconds: float | None = Field(None, ge=0.01, le=60)
    kind: Literal["waveform", "log-mel"] | None = None
    input: str | None = None
    # A number to fill each input with that is not the audio.
    other_inputs: dict[str, float] = {}
    output: str | None = None
    # The axis that holds the embedding. Every other is averaged.
    output_axis: int | None = None
    pretrained_on: str = Field("", max_length=200)

    # A log-mel input is (log(power + offset) - mean) / deviation.
    frame: int = Field(400, ge=16, le=16_384)
    hop: int = Field(160, ge=16, le=16_384)
    bands: int | None = Field(None, ge=2, le=512)
    bands_first: bool | None = None
    offset: float = Field(1e-6, gt=0)
    mean: float = 0
    deviation: float = Field(1, gt=0)


def read_settings(content: bytes) -> Settings:
    try:
        written = without_version("its settings file", tomllib.loads(content.decode()), FORMAT)
        return Settings.model_validate(written)
    except Refusal as refusal:
        raise Refusal(str(refusal).removesuffix(".")) from refusal
    except ValidationError as error:
        problem = error.errors()[0]
        raise Refusal(f"its setting {problem['loc'][0]} is wrong ({problem['msg']})") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"its settings are not TOML ({error})") from error
