def test_a_thing_that_was_cut_after_its_article_gets_its_noun(decode):
    (relation,) = decode("{t The} ball is {i in} {l the} box.")
    assert (relation["trajector"], relation["landmark"]) == ("The ball", "the box")


def test_an_article_with_no_noun_is_no_thing(decode):
    assert decode("{t The ball} is {i in} {l the} ...") == []
