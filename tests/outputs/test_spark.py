import shutil
import sys

import pytest

sql = pytest.importorskip("pyspark.sql")
annotate = pytest.importorskip("spacy_sprl.spark").annotate
pytestmark = pytest.mark.skipif(shutil.which("java") is None, reason="Spark needs Java on PATH.")

TEXTS = [
    "The cup is on the table.",
    None,
    "",
    "We drove 12 km north from Cusco through the valley to a hut beside the river.",
    "Good morning.",
    "Zoë 🙂 is not in the boat.\r\nThere is a sign on the right.",
] * 2
# A pipeline package that is en_sprl, and notes each process that loads it.
COUNTING = """
import os
import en_sprl

def load(**overrides):
    with open(os.path.join(os.path.dirname(__file__), "loads.txt"), "a") as log:
        print(os.getpid(), file=log)
    return en_sprl.load(**overrides)
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    (folder / "en_counting.py").write_text(COUNTING)
    (folder / "en_counting-1.dist-info").mkdir()
    (folder / "en_counting-1.dist-info" / "METADATA").write_text("Name: en_counting\nVersion: 1\n")
    return folder


@pytest.fixture(scope="module")
def spark(packages):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        settings = {"spark.ui.enabled": "false", "spark.executorEnv.PYTHONPATH": str(packages)}
        with sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate() as session:
            yield session


def test_two_workers_give_what_the_pipeline_gives_and_load_it_once_each(spark, packages, nlp):
    rows = spark.sparkContext.parallelize(list(enumerate(TEXTS)), 6)
    df = spark.createDataFrame(rows, "id int, `report.text` string")
    result = [row.asDict(recursive=True) for row in annotate(df, "report.text", model="en_counting").collect()]

    docs = nlp.pipe(text or "" for text in TEXTS)
    expected = [[relation.to_dict() for relation in doc._.spatial_relations] for doc in docs]
    assert expected[0] and expected[3]
    assert {row.pop("spatial_relations_error") for row in result} == {None}
    assert result == [
        {"id": number, "report.text": text, "spatial_relations": None if text is None else expected[number]}
        for number, text in enumerate(TEXTS)
    ]
    loads = (packages / "loads.txt").read_text().split()
    assert len(loads) == len(set(loads)) == 2


def test_a_text_over_the_limit_says_so_and_the_rest_is_annotated(spark):
    df = spark.sql("select explode(array(repeat('a ', 500001), 'The cup is on the table.')) as text")
    long, short = annotate(df, "text").drop("text").collect()
    assert long.spatial_relations is None and "1,000,002 characters, over the limit" in long.spatial_relations_error
    assert (short.spatial_relations[0].landmark_entity, short.spatial_relations_error) == (["table"], None)


def test_the_column_is_typed(spark):
    df = annotate(spark.sql("select named_struct('text', 'a') as report"), "report.text", output="found")
    relation = df.schema["found"].dataType.elementType
    assert relation["via"].dataType.simpleString() == "array<struct<text:string,start:int,end:int>>"
    assert relation["meters"].dataType.simpleString() == "double"


def test_mistakes_are_named_before_any_job_runs(spark, nlp):
    df = spark.sql("select 1 as id, 'a' as text")
    with pytest.raises(TypeError, match="'id' holds int"):
        annotate(df, "id")
    with pytest.raises(ValueError, match="already has a column"):
        annotate(df, "text", output="TEXT")
    with pytest.raises(TypeError, match="name or folder"):
        annotate(df, "text", model=nlp)
    with pytest.raises(Exception, match="`body` cannot be resolved"):
        annotate(df, "body")
