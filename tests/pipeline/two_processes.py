"""Run by test_running.py: worker processes give what a parent that has used two threads gives."""

import multiprocessing
import sys

import spacy


def relations(doc):
    return [relation.to_dict() for relation in doc._.spatial_relations]


if __name__ == "__main__":
    texts = sys.argv[1:]
    nlp = spacy.load("en_sprl", config={"components.sprl_encoder.model.threads": 2})
    expected = [(relations(nlp(text)), number) for number, text in enumerate(texts)]
    for method in {"fork", "spawn"} & set(multiprocessing.get_all_start_methods()):
        multiprocessing.set_start_method(method, force=True)
        pairs = nlp.pipe(((text, n) for n, text in enumerate(texts)), as_tuples=True, n_process=2, batch_size=2)
        assert [(relations(doc), number) for doc, number in pairs] == expected, method
