"""A fitted model, and its file: JSON with a format number and a checksum."""

import hashlib
import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from onomast import __version__
from onomast.core.errors import OnomastError
from onomast.core.files import whole_file
from onomast.learning.features import Feature
from onomast.learning.inputs import Layout, feature_aliases
from onomast.learning.learner import Learner
from onomast.reference.manifest import BUILT_IN, Manifest, PackName, output_groups

KIND = "onomast model"
FORMAT = 1
MAX_BYTES = 500_000_000

Scores = dict[str, float]


@dataclass(frozen=True, repr=False)
class Model:
    """What `onomast.fit` returns. Pass it, or its file, as `model=` to `impute` or `run`."""

    pack: str
    features: list[str]
    # Out of sample, for `full` and `learned`: n, log_loss, hand_till_auc, accuracy, share_error.
    scores: dict[str, Scores]
    # If not, the model keeps no correction, and gives the probabilities of `full`.
    beats_full: bool
    learner: Learner
    # That of the pack. A correction is right only for the probabilities that it was fitted to.
    edition: int = 1

    def __repr__(self) -> str:
        lines = [f'Model for the pack "{self.pack}"']
        for name, alias in zip(self.features, feature_aliases(self.features), strict=True):
            lines.append(f'Feature "{name}": {self.learner.layout.features[alias]}')
        table = pd.DataFrame(self.scores).T.astype({"n": int})
        lines += ["Out of sample:", table.to_string(float_format="{:.3f}".format)]
        if not self.beats_full:
            lines.append(
                "The correction did not beat full, so this model gives the probabilities of full."
            )
        return "\n".join(lines)

    def check(self, records: pd.DataFrame) -> None:
        """Refuse features coded in another way. Give every record, as some may all be new."""
        for name, alias in zip(self.features, feature_aliases(self.features), strict=True):
            if self.learner.layout.features[alias].is_foreign(records[alias]):
                raise OnomastError(
                    f'No value of "{name}" is like those that the model was fitted to. '
                    "Code the column as it was coded then, or fit the model again."
                )

    def save(self, path: str | PathLike[str]) -> None:
        trees = self.learner.trees
        content = {
            "kind": KIND,
            "format": FORMAT,
            "onomast": __version__,
            "pack": self.pack,
            "edition": self.edition,
            "groups": self.learner.layout.groups,
            "features": self.features,
            "scores": self.scores,
            "beats_full": self.beats_full,
            "columns": [[name, asdict(f)] for name, f in self.learner.layout.features.items()],
            "coefficients": self.learner.coefficients.tolist(),
            "trees": trees.model_to_string() if trees else None,
        }
        with whole_file(Path(path)) as draft:
            draft.write_text(json.dumps(content | {"sha256": _checksum(content)}, indent=1))


def fitted_pack(model: Model, pack: PackName) -> PackName:
    """The pack, or the earlier edition of it with which the model was fitted."""
    earlier = f"{pack}_v{model.edition}"
    return earlier if pack in BUILT_IN and earlier in BUILT_IN else pack


def load_model(source: Model | str | PathLike[str], manifest: Manifest) -> Model:
    """The model, once it is known to be whole and to have been fitted with this pack."""
    model = read_model(source)
    fitted, wanted = model.learner.layout.groups, output_groups(manifest)
    if (model.pack, fitted) != (manifest["name"], wanted):
        raise OnomastError(
            f'The model was fitted with the pack "{model.pack}" ({", ".join(fitted)}), not '
            f'"{manifest["name"]}" ({", ".join(wanted)}). Give that pack with --pack, or fit again.'
        )
    if model.edition != manifest.get("edition", 1):
        raise OnomastError(
            f'The model was fitted with edition {model.edition} of the pack "{model.pack}". '
            f"Give that edition, such as {model.pack}_v{model.edition}, or fit again."
        )
    return model


def read_model(source: Model | str | PathLike[str]) -> Model:
    if isinstance(source, Model):
        return source
    path = Path(source)
    if not path.is_file():
        raise OnomastError(f"There is no model file {path}. Make one with `onomast fit`.")
    damaged = OnomastError(
        f"{path} is damaged, or is not a model file. Copy it again, or run `onomast fit`."
    )
    if path.stat().st_size > MAX_BYTES:
        raise damaged
    try:
        content = json.loads(path.read_bytes())
        if content["kind"] != KIND:
            raise damaged
        if content["format"] != FORMAT:
            raise OnomastError(
                f"{path} has model format {content['format']}, and this release reads format "
                f"{FORMAT}. Upgrade onomast, or fit the model again."
            )
        # LightGBM's parser can crash on damaged text, so nothing reaches it unchecked.
        if content.pop("sha256") != _checksum(content):
            raise damaged
        return _build(content)
    except OnomastError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise damaged from error


def _build(content: dict[str, Any]) -> Model:
    layout = Layout(content["groups"], {name: Feature(**f) for name, f in content["columns"]})
    coefficients = np.array(content["coefficients"], np.float64).reshape(layout.prior_sd().shape)
    trees = None
    if content["trees"]:
        import lightgbm

        trees = lightgbm.Booster(model_str=content["trees"])
    about = {key: content[key] for key in ("pack", "features", "scores", "beats_full")}
    learner = Learner(layout, coefficients, trees)
    return Model(**about, learner=learner, edition=content.get("edition", 1))


def _checksum(content: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
