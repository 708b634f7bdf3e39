"""Time UNITOR's Gram matrix, on candidate relations of the Confluence training texts. Fails if it takes a minute."""

import argparse
import random
import sys
from functools import partial
from time import perf_counter, process_time

import spacy
from measuring import confluence_texts, print_setting

from spacy_sprl.unitor.candidates import cross_product, pooled
from spacy_sprl.unitor.kernel import Forest
from spacy_sprl.unitor.sentences import read_sentences, unit_vectors
from spacy_sprl.unitor.trees import grct

TREES = 3000
MAX_SECONDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="training/unitor/confluence", help="from `spacy project run unitor`")
    nlp = spacy.load(parser.parse_args().model, exclude=["sprl_unitor_relations"])
    tagger = nlp.remove_pipe("sprl_unitor_roles")[1].learner
    sentences = [sentence for doc in nlp.pipe(confluence_texts(parser)) for sentence in read_sentences(doc)]
    candidates = [(sentence, one) for sentence in sentences for one in cross_product(pooled(tagger.frames(sentence)))]
    trees = [grct(*candidate) for candidate in random.Random(0).sample(candidates, TREES)]
    forest = partial(Forest, embed=partial(unit_vectors, nlp.vocab), mu=1.0, lam=0.8)
    forest(trees[:2]).similarities(trees[:2])  # compiles

    start, cpu_start = perf_counter(), process_time()
    forest(trees).similarities(trees, all_cores=True)
    seconds = perf_counter() - start
    print_setting()
    print(f"{TREES:,} by {TREES:,} trees: {seconds:.1f} s, and {process_time() - cpu_start:.1f} s of CPU")
    if seconds > MAX_SECONDS:
        sys.exit(f"That is over the limit of {MAX_SECONDS} s.")


if __name__ == "__main__":
    main()
