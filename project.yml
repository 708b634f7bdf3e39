title: "spacy-sprl"
description: "Spatial role labeling for spaCy. docs/training.md explains the workflows."

vars:
  # -1 trains on the CPU.
  gpu_id: -1
  seed: 0
  steps: 4000
  # The wheel is en_<name>.
  name: "sprl_custom"
  # For finetune: the folder of your annotation files, and the pipeline to start from.
  annotations: "assets/custom"
  base: "en_sprl"
  # 0 fits the length to the number of your sentences.
  finetune_steps: 0
  # For trf: the large encoder.
  encoder: "FacebookAI/roberta-base"
  # For distill: the nltk_data folder, and the share of the encoder's weights to keep.
  text: "assets/downloads/nltk_data"
  keep: 0.35
  lessons: 80000
  prune_steps: 5500
  # For distill: who labels how many sentences of each source, and how many processes train the student on them.
  teacher: "training/whole-export"
  labelled: 12000
  processes: 2
  # For unitor-word-space: any folder of plain English text.
  word_space_text: "assets/downloads/word-space-text"

directories: ["corpus", "training", "metrics", "packages"]

workflows:
  train: [fetch, convert, fit, export, evaluate, package]
  finetune: [fetch, convert, convert-own, fit-own, export, evaluate, package]
  trf: [fetch, convert, fit-trf, export-trf, evaluate-trf, package-trf]
  distill: [fetch, convert, gather, fit-whole, export-whole, record, prune, label, fit-student, export, evaluate, package]
  unitor: [fetch, unitor-train, unitor-evaluate]

commands:
  - name: fetch
    help: "Download the public corpora, or copy them from the folder in SPRL_DATA, and verify them"
    script:
      - "python -m spacy_sprl.corpus.fetch assets/downloads assets/SHA256SUMS"

  - name: convert
    help: "Convert the corpora to .spacy files, and cut the dev sets"
    script:
      - "python -m spacy_sprl.training convert assets/downloads assets/everyday corpus"

  - name: fit
    help: "Train the small pipeline"
    script:
      - "python -m spacy_sprl.training train configs/sprl.cfg training/float --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --training.max_steps ${vars.steps}"

  - name: export
    help: "Export the last trained small pipeline to int8 ONNX, and calibrate its scores on dev"
    script:
      - "python -m spacy_sprl.training export training/float/model-last corpus/dev training/export"

  - name: evaluate
    help: "Score the export on the dev sets"
    script:
      - "python -m spacy_sprl.training evaluate training/export corpus/dev metrics/dev.json"

  - name: package
    help: "Build a wheel of the export in packages/"
    script:
      - "python -m spacy_sprl.training package training/export packages ${vars.name}"

  - name: ship
    help: "Copy the export into en_sprl/"
    script:
      - "python -m spacy_sprl.training ship training/export en_sprl"

  - name: test
    help: "Score the shipped pipeline on the test sets. Make no choice from these figures"
    script:
      - "python -m spacy_sprl.training evaluate en_sprl corpus/test metrics/test.json"

  - name: convert-own
    help: "Check and convert your annotation files"
    script:
      - "python -m spacy_sprl.training convert-own '${vars.annotations}' corpus/train/own.spacy"

  - name: fit-own
    help: "Dequantize the base pipeline and teach it your annotations, while it replays the old data"
    script:
      - "python -m spacy_sprl.training finetune '${vars.base}' corpus/train assets/unlabelled training/float/model-last --steps ${vars.finetune_steps} --seed ${vars.seed} --gpu-id ${vars.gpu_id}"

  - name: fit-trf
    help: "Train the accuracy-first pipeline, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.training train configs/trf.cfg training/trf --resume --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --components.sprl_encoder.model.name ${vars.encoder}"

  - name: export-trf
    help: "Calibrate the accuracy-first pipeline on dev. It keeps its float weights"
    script:
      - "python -m spacy_sprl.training export training/trf/model-last corpus/dev training/trf-export --no-quantize --gpu-id ${vars.gpu_id}"

  - name: evaluate-trf
    help: "Score the accuracy-first pipeline on the dev sets"
    script:
      - "python -m spacy_sprl.training evaluate training/trf-export corpus/dev metrics/trf-dev.json --gpu-id ${vars.gpu_id}"

  - name: package-trf
    help: "Build the en_sprl_trf wheel in packages/"
    script:
      - "python -m spacy_sprl.training package training/trf-export packages sprl_trf"

  - name: gather
    help: "Collect unlabelled sentences, and recombine the training sentences"
    script:
      - "python -m spacy_sprl.training gather '${vars.text}' assets/unlabelled corpus corpus/unlabelled"

  - name: fit-whole
    help: "Train the small pipeline as fit does, to be pruned, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.training train configs/sprl.cfg training/whole --resume --gpu-id ${vars.gpu_id} --system.seed ${vars.seed} --training.max_steps ${vars.steps}"

  - name: export-whole
    help: "Export the unpruned pipeline, which is the default teacher"
    script:
      - "python -m spacy_sprl.training export training/whole/model-last corpus/dev training/whole-export"

  - name: record
    help: "Save the vectors that the unpruned encoder gives to labelled and gathered sentences"
    script:
      - "python -m spacy_sprl.training record training/whole/model-last corpus/train corpus/unlabelled training/lessons ${vars.lessons} --gpu-id ${vars.gpu_id}"

  - name: prune
    help: "Cut the encoder down by stages, while it learns to give the recorded vectors"
    script:
      - "python -m spacy_sprl.training prune training/whole/model-last corpus/train training/lessons training/pruned ${vars.keep} ${vars.prune_steps} --seed ${vars.seed} --gpu-id ${vars.gpu_id}"

  - name: label
    help: "Have the teacher label the gathered sentences"
    script:
      - "python -m spacy_sprl.training label '${vars.teacher}' corpus/unlabelled corpus/train ${vars.labelled} --gpu-id ${vars.gpu_id}"

  - name: fit-student
    help: "Train the pruned pipeline on the teacher's labels and the labelled data, or resume an interrupted run"
    script:
      - "python -m spacy_sprl.training train configs/student.cfg training/float --resume --processes ${vars.processes} --gpu-id ${vars.gpu_id} --system.seed ${vars.seed}"

  - name: unitor-word-space
    help: "Build UNITOR's Word Space from a folder of plain text. docs/unitor.md says how to get the text"
    script:
      - "python -m spacy_sprl.unitor word-space '${vars.word_space_text}' training/unitor/word-space"

  - name: unitor-train
    help: "Tune and train UNITOR, one pipeline for each corpus"
    script:
      - "python -m spacy_sprl.unitor train configs/unitor.cfg 'assets/downloads/sprl2013/IAPR TC-12/train' training/unitor/iapr"
      - "python -m spacy_sprl.unitor train configs/unitor.cfg 'assets/downloads/sprl2013/ConfluenceProject/train' training/unitor/confluence"

  - name: unitor-evaluate
    help: "Write UNITOR's output for the test sets, and print the paper's tables"
    script:
      - "python -m spacy_sprl.unitor evaluate training/unitor assets/downloads metrics/unitor"

  - name: unitor-ablations
    help: "After the unitor workflow: the same tables without the verifier, then without the Word Space"
    script:
      - "python -m spacy_sprl.unitor evaluate training/unitor assets/downloads metrics/unitor-no-verifier --no-verify"
      - "python -m spacy_sprl.unitor train configs/unitor.cfg 'assets/downloads/sprl2013/IAPR TC-12/train' training/unitor-no-word-space/iapr --paths.word_space null"
      - "python -m spacy_sprl.unitor train configs/unitor.cfg 'assets/downloads/sprl2013/ConfluenceProject/train' training/unitor-no-word-space/confluence --paths.word_space null"
      - "python -m spacy_sprl.unitor evaluate training/unitor-no-word-space assets/downloads metrics/unitor-no-word-space"
