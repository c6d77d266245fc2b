from benchmarks.contract import check_contract


def test_schemathesis_finds_no_departure_from_the_openapi_document(tmp_path):
    run = check_contract(tmp_path, "--phases=examples,fuzzing", "--max-examples=5")
    assert run.returncode == 0, run.stdout
