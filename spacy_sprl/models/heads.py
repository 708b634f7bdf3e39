"""The torch modules above the encoder. `batches` gives their arguments."""

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, gelu

from .batches import MAX_POSITION

# Nearly every span and tag is negative, so the outputs start there.
_RARE = -4.0


class SpanScorer(nn.Module):
    """Scores every span for every role, as a match between its first and its last word."""

    def __init__(self, input_width: int, outputs: int, width: int, key_width: int, dropout: float) -> None:
        super().__init__()
        self.roles = outputs
        self.dropout = nn.Dropout(dropout)
        self.hidden = nn.Linear(input_width, width)
        self.first = nn.Linear(width, outputs * key_width)
        self.last = nn.Linear(width, outputs * key_width)
        self.edges = nn.Linear(width, 3 * outputs)
        self.lengths = nn.Embedding(MAX_POSITION + 1, outputs)
        nn.init.constant_(self.lengths.weight, _RARE)
        nn.init.constant_(self.edges.bias[2 * outputs :], 3.0)

    def forward(self, vectors: Tensor) -> Tensor:
        hidden = self.dropout(gelu(self.hidden(self.dropout(vectors))))
        first = self.first(hidden).unflatten(2, (self.roles, -1)).permute(0, 2, 1, 3)
        last = self.last(hidden).unflatten(2, (self.roles, -1)).permute(0, 2, 3, 1)
        opens, closes, inside = self.edges(hidden).float().transpose(1, 2).chunk(3, dim=1)
        # Each word that does not look like part of the role counts against the spans that hold it.
        penalty = nn.functional.softplus(-inside)
        total = penalty.cumsum(2)
        words = torch.arange(vectors.shape[1], device=vectors.device)
        by_length = self.lengths((words[None] - words[:, None]).clamp(0, MAX_POSITION)).permute(2, 0, 1)
        return first @ last + (opens + total - penalty)[..., None] + (closes - total)[:, :, None] + by_length


class MarkedReader(nn.Module):
    """Reads a window with a BiLSTM, once per row of marks, and scores each word."""

    def __init__(
        self, input_width: int, marks: int, outputs: int, width: int, hidden_width: int, depth: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.words = nn.Linear(input_width, width)
        self.marks = nn.Linear(marks, width)
        self.marked_words = nn.Linear(marks * width, width)
        self.positions = nn.Embedding(2 * MAX_POSITION + 1, width)
        self.norm = nn.LayerNorm(width)
        widths = [width] + [2 * hidden_width] * (depth - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden_width, batch_first=True) for size in widths)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden_width, batch_first=True) for size in widths)
        self.hidden = nn.Linear(2 * hidden_width + width, width)
        self.at_pivot = nn.Linear(2 * hidden_width, width)
        self.output = nn.Linear(width, outputs)
        nn.init.normal_(self.positions.weight, std=0.1)

    def forward(self, vectors: Tensor, owners: Tensor, marks: Tensor, positions: Tensor, reverse: Tensor) -> Tensor:
        words = self.words(self.dropout(vectors)).index_select(0, owners)
        means = (marks / marks.sum(1, keepdim=True).clamp(min=1)).transpose(1, 2)
        context = self.marked_words((means @ words).flatten(1)[:, None])
        states = inputs = self.norm(words + self.marks(marks) + context + self.positions(positions))
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            states = self.dropout(states)
            back = backwards(embedding(reverse, states.flatten(0, 1)))[0]
            states = torch.cat([forwards(states)[0], embedding(reverse, back.flatten(0, 1))], dim=2)
        hidden = gelu(self.hidden(torch.cat([states, inputs], dim=2)) + self.at_pivot(means[:, :1] @ states))
        return self.output(self.dropout(hidden))


HEADS: dict[str, type[nn.Module]] = {"spans": SpanScorer, "reader": MarkedReader}
