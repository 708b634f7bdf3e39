"""Runs spaCy's training loop, and can take up an interrupted run from its last checkpoint."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import srsly
from spacy import util
from spacy.cli._util import setup_gpu
from spacy.language import Language
from spacy.training.initialize import init_nlp
from spacy.training.loop import train as run_loop
from thinc.api import Config

_STEPS = "sprl_steps_done"


@util.registry.callbacks("spacy-sprl.count_steps.v1")
def count_steps(start: int) -> Callable[[Language, dict[str, Any]], None]:
    def count(nlp: Language, progress: dict[str, Any]) -> None:
        nlp.meta[_STEPS] = start + progress["step"] + 1

    return count


def train(config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int, resume: bool) -> None:
    config = util.load_config(config_path, overrides=overrides, interpolate=False)
    done = _resume(config, output) if resume else 0
    config["training"]["before_update"] = {"@callbacks": "spacy-sprl.count_steps.v1", "start": done}
    setup_gpu(gpu_id)
    output.mkdir(parents=True, exist_ok=True)
    run_loop(init_nlp(config, use_gpu=gpu_id), output, use_gpu=gpu_id)
    shutil.rmtree(output / "checkpoint", ignore_errors=True)


def _resume(config: Config, output: Path) -> int:
    """Point the config at an unfinished run's weights and the rest of its schedule. Returns the steps done."""
    # The loop deletes model-last when it starts, so the weights wait in another folder.
    last, checkpoint = output / "model-last", output / "checkpoint"
    if (last / "vocab").is_dir():
        shutil.rmtree(checkpoint, ignore_errors=True)
        last.rename(checkpoint)
    total = config["training"]["max_steps"]
    done = srsly.read_json(checkpoint / "meta.json").get(_STEPS, total) if checkpoint.is_dir() else total
    if done >= total:
        return 0
    print(f"Resuming after step {done} of {total}.")
    config["components"] = {name: {"source": str(checkpoint)} for name in config["nlp"]["pipeline"]}
    config["training"]["max_steps"] = total - done
    config["training"]["optimizer"]["learn_rate"]["initial_rate"] *= 1 - done / total
    config["system"]["seed"] += done
    return done
