title: "spacy-sprl"
description: "Spatial role labeling for spaCy. docs/training.md explains the workflows."

vars:
  # -1 trains on the CPU.
  gpu_id: -1
  seed: 0
  steps: 2000
  # The wheel of train is en_<name>. The other workflows add an ending.
  name: "sprl_custom"
  # The package's version, which names the wheels' folders.
  version: "0.1.0"
  # The nltk_data folder, for MASC and FrameNet.
  text: "assets/downloads/nltk_data"
  # For finetune: the folder of your annotation files, and the pipeline to start from.
  annotations: "assets/custom"
  base: "en_sprl"
  # 0 fits the length to the number of your sentences.
  finetune_steps: 0
  # For trf: the large encoder.
  encoder: "FacebookAI/roberta-base"
  # For distill: who teaches on how many sentences, the share of the encoder's weights to keep, and how many processes work.
  teacher: "training/teacher"
  lessons: 20000
  keep: 0.8
  processes: 2
  # For review and accept: the labels to correct.
  labels: "assets/real/train"
  # For unitor-word-space: any folder of plain English text.
  word_space_text: "assets/downloads/word-space-text"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [fetch, convert, fit, export, link, evaluate, package]
  finetune: [fit-own, package-own]
  trf: [fetch, convert, fit-trf, export-trf, link-trf, evaluate-trf, package-trf]
  distill: [fetch, convert, fit-trf, export-trf, teach, fit, prune, fit-student, export-student, link-student, evaluate-student, package-student]
  unitor: [fetch, unitor-train, unitor-evaluate]

commands:
  - name: fetch
    help: "Download the public data, or copy it from the folder in SPRL_DATA, and verify it"
    script:
      - "python -m spacy_sprl.steps fetch assets/downloads assets/SHA256SUMS assets/ORIGINS.tsv '${vars.text}' corpus/fetched.txt"
    deps: [assets/SHA256SUMS, assets/ORIGINS.tsv]
    outputs: [corpus/fetched.txt]
    # It verifies what is there, and gets only the rest.
    no_skip: true

  - name: convert
    help: "Convert the corpora for training and scoring, and cut the dev sets"
    script:
      - "python -m spacy_sprl.steps convert assets/downloads assets corpus"
    deps: [corpus/fetched.txt, assets/real, assets/everyday]
    outputs: [corpus/train, corpus/dev, corpus/test]

  - name: fit
    help: "Train the small pipeline, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.steps train configs/sprl.cfg training/small --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --training.max_steps ${vars.steps}"
    deps: [configs/sprl.cfg, corpus/train]
    outputs: [training/small/model-last]

  - name: export
    help: "Export the small pipeline to int8 ONNX, and calibrate its scores on dev"
    script:
      - "python -m spacy_sprl.steps export training/small/model-last corpus/dev training/small-int8 --gpu-id ${vars.gpu_id}"
    deps: [training/small/model-last, corpus/dev]
    outputs: [training/small-int8]

  - name: link
    help: "Train sprl_entities on the small pipeline"
    script:
      - "python -m spacy_sprl.steps link training/small-int8 assets/downloads assets/entities training/export --seed ${vars.seed}"
    deps: [training/small-int8, assets/entities]
    outputs: [training/export]

  - name: evaluate
    help: "Score the small pipeline on the dev sets"
    script:
      - "python -m spacy_sprl.steps evaluate training/export corpus/dev metrics/dev.json --gpu-id ${vars.gpu_id}"
    deps: [training/export, corpus/dev]
    outputs: [metrics/dev.json]

  - name: package
    help: "Build a wheel of the small pipeline in packages/"
    script:
      - "python -m spacy_sprl.steps package training/export packages ${vars.name}"
    deps: [training/export]
    outputs: ["packages/en_${vars.name}-${vars.version}"]

  - name: fit-own
    help: "Teach the base pipeline your annotations"
    script:
      - "python -m spacy_sprl.steps finetune '${vars.annotations}' --output training/finetuned --model '${vars.base}' --steps ${vars.finetune_steps} --seed ${vars.seed} --gpu-id ${vars.gpu_id} --overwrite"
    deps: ["${vars.annotations}"]
    outputs: [training/finetuned]
    # The base may be a package, which cannot be a dependency, and a new one must not be skipped.
    no_skip: true

  - name: package-own
    help: "Build a wheel of the fine-tuned pipeline in packages/"
    script:
      - "python -m spacy_sprl.steps package training/finetuned packages ${vars.name}_finetuned"
    deps: [training/finetuned]
    outputs: ["packages/en_${vars.name}_finetuned-${vars.version}"]

  - name: fit-trf
    help: "Train the accuracy-first pipeline, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.steps train configs/trf.cfg training/trf --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --paths.encoder '${vars.encoder}'"
    deps: [configs/trf.cfg, corpus/train]
    outputs: [training/trf/model-last]

  - name: export-trf
    help: "Export the accuracy-first pipeline to int8 ONNX, and calibrate its scores on dev"
    script:
      - "python -m spacy_sprl.steps export training/trf/model-last corpus/dev training/teacher --gpu-id ${vars.gpu_id}"
    deps: [training/trf/model-last, corpus/dev]
    outputs: [training/teacher]

  - name: link-trf
    help: "Train sprl_entities on the accuracy-first pipeline"
    script:
      - "python -m spacy_sprl.steps link training/teacher assets/downloads assets/entities training/trf-export --seed ${vars.seed}"
    deps: [training/teacher, assets/entities]
    outputs: [training/trf-export]

  - name: evaluate-trf
    help: "Score the accuracy-first pipeline on the dev sets"
    script:
      - "python -m spacy_sprl.steps evaluate training/trf-export corpus/dev metrics/trf-dev.json --gpu-id ${vars.gpu_id}"
    deps: [training/trf-export, corpus/dev]
    outputs: [metrics/trf-dev.json]

  - name: package-trf
    help: "Build a wheel of the accuracy-first pipeline in packages/"
    script:
      - "python -m spacy_sprl.steps package training/trf-export packages sprl_trf"
    deps: [training/trf-export]
    outputs: ["packages/en_sprl_trf-${vars.version}"]

  - name: teach
    help: "Save the teacher's probabilities for unlabelled real text, or go on after an interruption"
    script:
      - "python -m spacy_sprl.steps teach '${vars.teacher}' assets/downloads corpus training/lessons ${vars.lessons} --gpu-id ${vars.gpu_id} --processes ${vars.processes}"
    deps: ["${vars.teacher}", corpus/train]
    outputs: [training/lessons]

  - name: prune
    help: "Remove the attention heads and feed-forward units that the small pipeline misses least"
    script:
      - "python -m spacy_sprl.steps prune training/small/model-last training/pruned ${vars.keep} --gpu-id ${vars.gpu_id}"
    deps: [training/small/model-last]
    outputs: [training/pruned]

  - name: fit-student
    help: "Train the pruned pipeline on the lessons and the labels, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.steps train configs/student.cfg training/student --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --processes ${vars.processes}"
    deps: [configs/student.cfg, training/pruned, training/lessons, corpus/train]
    outputs: [training/student/model-last]

  - name: export-student
    help: "Export the student to int8 ONNX, and calibrate its scores on dev"
    script:
      - "python -m spacy_sprl.steps export training/student/model-last corpus/dev training/student-int8 --gpu-id ${vars.gpu_id}"
    deps: [training/student/model-last, corpus/dev]
    outputs: [training/student-int8]

  - name: link-student
    help: "Train sprl_entities on the student"
    script:
      - "python -m spacy_sprl.steps link training/student-int8 assets/downloads assets/entities training/distilled --seed ${vars.seed}"
    deps: [training/student-int8, assets/entities]
    outputs: [training/distilled]

  - name: evaluate-student
    help: "Score the student on the dev sets"
    script:
      - "python -m spacy_sprl.steps evaluate training/distilled corpus/dev metrics/distilled-dev.json --gpu-id ${vars.gpu_id}"
    deps: [training/distilled, corpus/dev]
    outputs: [metrics/distilled-dev.json]

  - name: package-student
    help: "Build a wheel of the student in packages/"
    script:
      - "python -m spacy_sprl.steps package training/distilled packages ${vars.name}_distilled"
    deps: [training/distilled]
    outputs: ["packages/en_${vars.name}_distilled-${vars.version}"]

  - name: ship
    help: "Copy the result of distill into en_sprl/"
    script:
      - "python -m spacy_sprl.steps ship training/distilled metrics/distilled-dev.json assets/credits.json en_sprl"
    deps: [training/distilled, metrics/distilled-dev.json, assets/credits.json]
    outputs: [en_sprl/pipeline]

  - name: test
    help: "Score the shipped pipeline on the test sets. Make no choice from these figures"
    script:
      - "python -m spacy_sprl.steps evaluate en_sprl corpus/test metrics/test.json"
    deps: [en_sprl/pipeline, corpus/test]
    outputs: [metrics/test.json]

  - name: lexicon
    help: "Learn the sentence splitter's lexicon again, from the training documents"
    script:
      - "python -m spacy_sprl.steps lexicon assets/downloads spacy_sprl/text/lexicon.json"
    deps: [corpus/fetched.txt]
    outputs: [spacy_sprl/text/lexicon.json]

  - name: review
    help: "Write the labels of real text as .sprl files in corpus/review, to correct them"
    script:
      - "python -m spacy_sprl.steps review '${vars.labels}' assets/downloads corpus/review"
    deps: ["${vars.labels}"]
    outputs: [corpus/review]

  - name: review-disputed
    help: "Like review, for the sentences whose labels the teacher is sure are wrong"
    script:
      - "python -m spacy_sprl.steps review '${vars.labels}' assets/downloads corpus/review --disputed-by '${vars.teacher}'"
    deps: ["${vars.labels}", "${vars.teacher}"]
    outputs: [corpus/review]

  - name: accept
    help: "Take the corrected files in corpus/review back as offsets"
    script:
      - "python -m spacy_sprl.steps accept corpus/review '${vars.labels}'"
    deps: [corpus/review]
    outputs: ["${vars.labels}"]

  - name: unitor-word-space
    help: "Build UNITOR's Word Space from a folder of plain text. docs/unitor.md says how to get the text"
    script:
      - "python -m spacy_sprl.steps unitor-word-space '${vars.word_space_text}' training/unitor/word-space"

  - name: unitor-train
    help: "Tune and train UNITOR, one pipeline for each corpus"
    script:
      - "python -m spacy_sprl.steps unitor-train configs/unitor.cfg 'assets/downloads/sprl2013/IAPR TC-12/train' training/unitor/iapr"
      - "python -m spacy_sprl.steps unitor-train configs/unitor.cfg 'assets/downloads/sprl2013/ConfluenceProject/train' training/unitor/confluence"
    deps: [configs/unitor.cfg, assets/SHA256SUMS]
    outputs: [training/unitor/iapr, training/unitor/confluence]
    # The Word Space is optional, so it cannot be a dependency, and a new one must not be skipped.
    no_skip: true

  - name: unitor-evaluate
    help: "Write UNITOR's output for the test sets, and print the paper's tables"
    script:
      - "python -m spacy_sprl.steps unitor-evaluate training/unitor assets/downloads metrics/unitor"
    deps: [training/unitor]
    outputs: [metrics/unitor]

  - name: unitor-ablations
    help: "After the unitor workflow: the same tables without the verifier, then without the Word Space"
    script:
      - "python -m spacy_sprl.steps unitor-evaluate training/unitor assets/downloads metrics/unitor-no-verifier --no-verify"
      - "python -m spacy_sprl.steps unitor-train configs/unitor.cfg 'assets/downloads/sprl2013/IAPR TC-12/train' training/unitor-no-word-space/iapr --paths.word_space null"
      - "python -m spacy_sprl.steps unitor-train configs/unitor.cfg 'assets/downloads/sprl2013/ConfluenceProject/train' training/unitor-no-word-space/confluence --paths.word_space null"
      - "python -m spacy_sprl.steps unitor-evaluate training/unitor-no-word-space assets/downloads metrics/unitor-no-word-space"
