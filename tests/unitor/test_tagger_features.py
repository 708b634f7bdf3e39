from spacy_sprl.core.schema import Role
from spacy_sprl.unitor.features import pivot_features, word_features
from spacy_sprl.unitor.sentences import Mention

ON = Mention(Role.SPATIAL_INDICATOR, 4, 5)


def test_an_indicator_has_the_features_of_the_papers_example(sentence):
    assert word_features(sentence)[4] == [
        *("bias", "lemma=on", "tag=IN"),
        *("word-3=man::NN", "word-2=be::VBZ", "word-1=sit::VBG"),
        *("word+1=a::DT", "word+2=chair::NN", "word+3=and::CC"),
        *("before1=NN_VBZ", "before2=VBZ_VBG", "before=NN_VBZ_VBG"),
        *("after1=DT_NN", "after2=NN_CC", "after=DT_NN_CC"),
    ]


def test_an_argument_has_the_features_of_the_papers_example(sentence):
    assert set(pivot_features(sentence, ON, [ON])[1]) >= {
        *("pivot SI lemma=on", "pivot SI distance=-3", "pivot SI side=before", "pivot SI length=1"),
        *("is SI=False", "word+3=SI", "after=VBZ_VBG_SI"),
    }


def test_a_long_pivot_is_one_symbol_and_the_other_kind_of_indicator_is_seen(sentence):
    motion = Mention(Role.MOTION_INDICATOR, 2, 4)
    assert set(pivot_features(sentence, motion, [motion, ON])[4]) >= {
        *("before=DT_NN_MI", "pivot MI lemma=be_sit", "pivot MI distance=1", "pivot MI length=2"),
        *("other SI side=within", "is SI=True", "is MI=False"),
    }


def test_a_feature_keeps_to_one_column_as_the_solver_assumes(sentence):
    motion = Mention(Role.MOTION_INDICATOR, 2, 4)
    rows = [row for pivot in (None, ON, motion) for row in pivot_features(sentence, pivot, [motion, ON])]
    columns = list(map(set, zip(*rows, strict=True)))
    assert sum(map(len, columns)) == len(set().union(*columns))
