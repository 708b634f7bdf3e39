"""Two heads that the pipeline does not have, for `levers.py`. Each is grafted on while its context is open."""

from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import spacy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch.nn.functional import cross_entropy

from spacy_sprl.core.schema import role_spans
from spacy_sprl.models.heads import SpanScorer
from spacy_sprl.pipeline import pivots
from spacy_sprl.pipeline.roles import ROLES, likely_spans, pool_rivals
from spacy_sprl.pipeline.stage import sigmoid

RATE = 0.002
DEPENDENCY_WEIGHT = 0.1


@contextmanager
def whole_spans(nlp: Language) -> Iterator[None]:
    """Arguments come from a score for each span, read off the pivot's own pass, instead of from tags."""
    tagger, suggester = nlp.get_pipe("sprl_pivots"), nlp.get_pipe("sprl_roles").suggester
    output = tagger.model.shims[0]._model.output
    scorer = SpanScorer(output.in_features, len(ROLES), width=128, key_width=16, dropout=0.0)
    adam = torch.optim.AdamW(scorer.parameters(), RATE)
    decode, tag_gradient, backpropagate = pivots.decode_frames, pivots.frame_gradient, tagger.backpropagate
    logits = gradient = torch.empty(0)
    rows = range(0)  # of the batch, for the window that is being decoded

    def score(layer, inputs):
        nonlocal logits, gradient, rows
        logits = scorer(None, inputs[0])
        gradient, rows = torch.zeros_like(logits), range(0)

    def scores(row, window):
        return logits[row, :, : len(window.tokens), : len(window.tokens)].detach().numpy()

    def decode_spans(window, proposed, probabilities):
        nonlocal rows
        rows = range(rows.stop, rows.stop + len(proposed))
        frames = decode(window, proposed, probabilities)
        for row, frame in zip(rows, frames, strict=True):
            found = likely_spans(scores(row, window), suggester.mask(window))
            frame.arguments = {
                role: likely
                for _, role in pivots._ARGUMENT_ROLES[frame.role]
                if (likely := [s for s in pool_rivals(found.get(role, [])) if s.probability >= pivots._WEAKEST_PIVOT])
            }
        return frames

    def span_gradient(window, gold, probabilities):
        for row, relations in zip(rows, gold.values(), strict=True):
            if relations:
                error = sigmoid(scores(row, window))
                for role, words in {(role, window.words(at)) for r in relations for role, at in role_spans(r)}:
                    if words:
                        error[ROLES.index(role), words[0], words[1] - 1] -= 1
                gradient.numpy()[row, :, : error.shape[1], : error.shape[2]] = error * suggester.mask(window)
        return tag_gradient(window, gold, probabilities)

    def backpropagate_both(windows, backprop, gradients):
        if windows:
            logits.backward(gradient, retain_graph=True)
            adam.step()
            adam.zero_grad()
        return backpropagate(windows, backprop, gradients)

    with (
        output.register_forward_pre_hook(score),
        patch.multiple(pivots, decode_frames=decode_spans, frame_gradient=span_gradient),
        patch.object(type(tagger), "backpropagate", staticmethod(backpropagate_both)),
    ):
        yield


@contextmanager
def dependency_heads(nlp: Language) -> Iterator[None]:
    """The encoder also learns to find each word's head, as en_core_web_sm parses the sentence."""
    parser = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
    categorizer = nlp.get_pipe("sprl_roles")
    scorer = SpanScorer(nlp.get_pipe("sprl_encoder").width, 1, width=256, key_width=64, dropout=0.1)
    adam = torch.optim.AdamW(scorer.parameters(), RATE)
    learn = categorizer.learn

    def learn_heads(labelled):
        loss = learn(labelled)
        words = ([gold.text[slice(*at)] for at in zip(w.starts, w.ends, strict=True)] for w, gold in labelled)
        for (window, _), doc in zip(labelled, parser.pipe(Doc(parser.vocab, each) for each in words), strict=True):
            vectors = torch.tensor(window.vectors, requires_grad=True)
            hidden = scorer.hidden(scorer.dropout(vectors)).relu()
            heads = torch.tensor([token.head.i for token in doc])
            cross_entropy(scorer.first(hidden) @ scorer.last(hidden).T, heads, reduction="sum").backward()
            window.gradient = window.gradient + DEPENDENCY_WEIGHT * vectors.grad.numpy()
        adam.step()
        adam.zero_grad()
        return loss

    with patch.object(type(categorizer), "learn", staticmethod(learn_heads)):
        yield
