"""Where the public question sets live. Each belongs to its authors, under their licence."""

import json
from typing import Any

from sememe_kb.downloads import Download, fetch


def read_json(file: Download) -> Any:
    return json.loads(fetch(file).read_bytes())


def read_lines(file: Download) -> list[str]:
    with fetch(file).open(encoding="utf-8") as lines:
        return [line.rstrip("\n") for line in lines]


def _github(name: str, commit: str, path: str, sha256: str) -> Download:
    url = f"https://raw.githubusercontent.com/{commit}/{path}"
    return Download(f"questions/raw/{name}", url, sha256)


WWQ_TRAIN = _github(
    "wwq/train.json",
    "stanford-oval/wikidata-emnlp23/acbc1eb4698092e6a8bcc7ad9677246309bee6ca",
    "WikiWebQuestions/train.json",
    "a1ec3b7616eba86c64a259b40241033ac807cbc0dcdf22cba8ac88321bfab436",
)
WWQ_DEV = _github(
    "wwq/dev.json",
    "stanford-oval/wikidata-emnlp23/acbc1eb4698092e6a8bcc7ad9677246309bee6ca",
    "WikiWebQuestions/dev.json",
    "4506d857098e7f66cb477ad54988e557296fa91cf9d31a34df8ec301e60f7ca8",
)
WWQ_TEST = _github(
    "wwq/spinach_test.json",
    "stanford-oval/spinach/8bb2d9cfa7f54b7b63ba5e6acd8264fdb7f8ecf9",
    "datasets/wikiwebquestions/test.json",
    "573ab402b8a3aed9c0148c84714274b98df886f3ab1654c37163cc0350270790",
)
WEBQSP_WD_TEST = _github(
    "webqsp_wd/webqsp-wd.json",
    "rashad101/Tree-KGQA/30c0e12469613d57601a7a8f8ad5b7f262911ab7",
    "data/webqsp/webqsp-wd.json",
    "76ede7f17e9a28f7c63cf31c0e7ba265113ae014abf154139d7882daade38b1b",
)
WEBQSP_MAIN_ENTITIES = _github(
    "webqsp_el/webqsp.train.entities.json",
    "debayan/pnel/ccd491789c8f5a48acbd56f0cb82c7f3ef0f6e5b",
    "eval/webqsp/input/webqsp.train.entities.json",
    "5d072321498b257f0b415acd46adc4aa7083d46e5272e57f978868146086a53b",
)
WEBQSP_ENTITIES = _github(
    "webqsp_kalmv/train-samples.jsonl",
    "JinheonBaek/KALMV/6884d4128d981585cd1f67accd5d5db6a6cb5c38",
    "datasets/webq/train-samples.jsonl",
    "9ecdeb86f174e0fc0e889df6208111d68c1b28c84a5b5eaa12910250d3e0098c",
)
QALD7_TRAIN = _github(
    "qald7/qald-7-train-en-wikidata.json",
    "ag-sc/QALD/7a43e2b99a523f74377c317630f5ec55a6d8c1cf",
    "7/data/qald-7-train-en-wikidata.json",
    "b659d90497cf3461eb569e63cae5bdcfe77726f4f3273d140319015be22f6180",
)
QALD7_TEST = _github(
    "qald7/qald-7-test-en-wikidata.json",
    "ag-sc/QALD/7a43e2b99a523f74377c317630f5ec55a6d8c1cf",
    "7/data/qald-7-test-en-wikidata.json",
    "2d462f846cdc599f3a83a6831fec230e80511cabd9d5c36697f8825ac6916e9c",
)
QALD9_PLUS_TRAIN = _github(
    "qald9plus/spinach_en_train.json",
    "stanford-oval/spinach/8bb2d9cfa7f54b7b63ba5e6acd8264fdb7f8ecf9",
    "datasets/qald_9_plus/en/train.json",
    "647da889372222f2388850c845c109286685adcf070d1d1cb0a78ca1aa069ad8",
)
QALD9_PLUS_TEST = _github(
    "qald9plus/spinach_en_test.json",
    "stanford-oval/spinach/8bb2d9cfa7f54b7b63ba5e6acd8264fdb7f8ecf9",
    "datasets/qald_9_plus/en/test.json",
    "6cec76a01ae794d2c0c945128c6fbb4f53b73f9c8c600d888eed385d227e028c",
)
QALD9_PLUS_TEST_TRANSLATED = _github(
    "qald9plus/qald_9_pp_test_wikidata_new.json",
    "dice-group/MST5/e966a09f73e736ab4275cb6b7ff9af36e211e802",
    "datasets/qald9plus/qald_9_pp_test_wikidata_new.json",
    "1e1cc9396966bb7f23542234773d512d0c4613e09473590923263f7f93401941",
)
SIMPLEQUESTIONS_TRAIN = _github(
    "simplequestions/annotated_wd_data_train.txt",
    "askplatypus/wikidata-simplequestions/df69267f1db4f85a71325e7e8c06e192bcaf0b0e",
    "annotated_wd_data_train.txt",
    "3a4f9f8d710deaa1777dc2b7c5fb4582136fe54b7b9e2b347c6fd91bf993d3f3",
)
SIMPLEQUESTIONS_VALID = _github(
    "simplequestions/annotated_wd_data_valid.txt",
    "askplatypus/wikidata-simplequestions/df69267f1db4f85a71325e7e8c06e192bcaf0b0e",
    "annotated_wd_data_valid.txt",
    "38ba7ebcefbf7ec1712c52d2ace6c6b66f25fbfe86e2444aaedcfa05b8f22a05",
)
LCQUAD_LABELLED = _github(
    "lcquad2/sgpt_val.json",
    "rashad101/SGPT-SPARQL-query-generation/1f6964d1c3bfee50c7dec2c25546f32b4ab94b2b",
    "data/lcquad2/original/val.json",
    "256b52621f26a4e88df7c7ec61624dfcc33af5ae40fdaf3d1ebbfa980a480b06",
)
LCQUAD_RESPLIT_TEST = _github(
    "lcquad2/dataset-lcquad2-test.json",
    "semantic-systems/KGQA-datasets-generalization/0bd3c962d34b079b52b4cb80e283cec3ed7a7210",
    "output_dir/lcquad2/new_split/dataset-lcquad2-test.json",
    "a17da3d4d6dc36ebbe2db7e9027f7c11255ea6fd9c4eb0662dc724a7455640bc",
)
LCQUAD_RESPLIT_VALID = _github(
    "lcquad2/dataset-lcquad2-valid.json",
    "semantic-systems/KGQA-datasets-generalization/0bd3c962d34b079b52b4cb80e283cec3ed7a7210",
    "output_dir/lcquad2/new_split/dataset-lcquad2-valid.json",
    "4c9050d4312631e7403f8aee0fdbda7de7e58e7fcc8168c4d3008aa3fb21343e",
)
QAWIKI = _github(
    "qawiki/qawiki-v1-complete-2025-09-09.ttl",
    "dvs23/qawiki2qaldjson/ff9e82eda408ba44af1a95cdb2e5505f3a5a1213",
    "qawiki-v1-complete-2025-09-09.ttl",
    "90e3b436da1e4e88ccd9a95b0a5c4be24d6a435227498e587f2b54f0ceb3018f",
)
TEMPQA_WD_DEV = _github(
    "tempqa_wd/dev.json",
    "IBM/tempqa-wd/fa17fdbf0cd8435bfd69c8bae0448de37320901c",
    "data/dev.json",
    "15982a70b6e74a83b72aa06b5b7ae796acff782f244fe8ad9f77cc6d83b6ffbf",
)
RUBQ_DEV = _github(
    "rubq/RuBQ_2.0_dev.json",
    "vladislavneon/RuBQ/fade3eae6a4807c35b19cfce20dfa805fc8c0cdf",
    "RuBQ_2.0/RuBQ_2.0_dev.json",
    "6cd20dcfad3404736691c5dcee271d19f579b6c5755a1aad4c4de644bc9dfd05",
)
MINTAKA_DEV = _github(
    "mintaka/mintaka_dev.json",
    "amazon-science/mintaka/cbb87072c9e0c92a2baf585f1d67b5a9003081a0",
    "data/mintaka_dev.json",
    "5b2fb7a531c475fdd92826837974a27b896be12fc5bcd8ad2a88516f054d6fa7",
)
