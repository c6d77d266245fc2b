import pytest

from pkbench_worker.programs.checkouts import Checkouts
from pkbench_worker.programs.manifest import Source
from pkbench_worker.sampling import CaseError
from tests.gated_program import git


def commit(repository, text):
    if not repository.exists():
        git(repository.parent, "init", "--quiet", "--initial-branch=main", repository.name)
    (repository / "text").write_text(text)
    git(repository, "add", "text")
    git(repository, "commit", "--quiet", "--message", text)
    return git(repository, "rev-parse", "HEAD")


@pytest.fixture
def repository(tmp_path):
    commit(tmp_path / "repository", "first")
    return tmp_path / "repository"


def checkouts(repository, **fields):
    """Those of a new experiment."""
    source = Source(**{"git": str(repository)} | fields)
    return Checkouts(source, repository.parent, repository.parent / "data/checkouts", lambda: False)


def built(repository, **fields):
    fresh = checkouts(repository, **fields)
    return fresh.built(fresh.commit_of("HEAD")).folder


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_a_revision_is_found_under_any_name_that_git_allows(repository, scheme):
    first, second = git(repository, "rev-parse", "HEAD"), commit(repository, "second")
    for name in ("fix/#12", "café", "both", "alike"):
        git(repository, "branch", name, first)
    git(repository, "tag", "both")
    git(repository, "tag", "--annotate", "--message=.", "alike", first)
    found = checkouts(repository, git=f"{scheme}{repository}", revision="café")
    names = ["fix/#12", "café", "alike", "heads/both", "main~1", "main...café", first[:8], "tags/both"]
    assert [found.commit_of(name) for name in names] == [first] * 7 + [second]
    with pytest.raises(CaseError, match="write heads/both or tags/both"):
        found.commit_of("both")


def test_a_clones_remote_branch_is_found_and_checked_out(repository, tmp_path):
    git(repository, "switch", "--quiet", "--create", "theirs")
    theirs = commit(repository, "second")
    git(repository, "switch", "--quiet", "main")
    git(tmp_path, "clone", "--quiet", "repository", "clone")
    found = checkouts(tmp_path / "clone")
    assert found.commit_of("theirs") == found.commit_of("origin/theirs") == theirs
    assert (found.built(theirs).folder / "text").read_text() == "second"


def test_three_dots_name_the_merge_base(repository):
    start = git(repository, "rev-parse", "HEAD")
    git(repository, "switch", "--quiet", "--create", "change")
    commit(repository, "the change")
    git(repository, "switch", "--quiet", "main")
    commit(repository, "other work")
    assert checkouts(repository).commit_of("main...change") == start


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_submodules_are_checked_out_at_their_recorded_commits(repository, tmp_path, scheme):
    commit(tmp_path / "inner", "innermost")
    commit(tmp_path / "library", "recorded")
    for outer, inner in ((tmp_path / "library", "inner"), (repository, "library")):
        git(outer, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", f"../{inner}")
        git(outer, "commit", "--quiet", "--message", inner)
    commit(tmp_path / "library", "later")
    folder = built(repository, git=f"{scheme}{repository}")
    assert [(folder / name).read_text() for name in ("library/text", "library/inner/text")] == ["recorded", "innermost"]
    assert not (built(repository, submodules=False) / "library/text").exists()


@pytest.mark.parametrize(
    ("build", "depends_on"),
    [
        (["cp", "{manifest_folder}/harness/size.h", "out"], []),
        (["sh", "-c", "cat {manifest_folder}/harness/size.h >out"], []),
        (["cpp", "-P", "{manifest_folder}/harness/main.c", "out"], []),
        (["cpp", "-P", "-I{manifest_folder}/harness", "-include", "size.h", "/dev/null", "out"], []),
        (["cp", "../../../../harness/size.h", "out"], ["harness/*.h"]),
        (["cp", "../../../../harness/size.h", "out"], "harness"),
    ],
)
def test_a_build_is_stale_when_a_file_that_it_read_has_changed(repository, tmp_path, build, depends_on):
    (tmp_path / "harness").mkdir()
    (tmp_path / "harness/main.c").write_text('#include "size.h"')
    for size in ("100", "5000"):
        (tmp_path / "harness/size.h").write_text(size)
        folder = built(repository, build=build, depends_on=depends_on)
        assert (folder / "out").read_text().strip() == size
    (folder / "kept").touch()
    assert (built(repository, build=build, depends_on=depends_on) / "kept").exists()


def test_a_build_is_stale_when_its_flags_have_changed(repository, monkeypatch):
    (built(repository, build=["true"]) / "old").touch()
    monkeypatch.setenv("CFLAGS", "-O0 -DOTHER")
    assert not (built(repository, build=["true"]) / "old").exists()


def test_two_revisions_are_never_built_from_different_inputs(repository, tmp_path):
    first, second = git(repository, "rev-parse", "HEAD"), commit(repository, "second")
    (tmp_path / "harness.c").write_text("1")
    found = checkouts(repository, build=["true"], depends_on=["harness.c"])
    found.built(first)
    (tmp_path / "harness.c").write_text("22")
    with pytest.raises(CaseError, match=r"harness\.c, which its build reads, changed"):
        found.built(second)


def test_a_dependency_that_is_not_there_is_named(repository):
    with pytest.raises(CaseError, match=r"depends_on: there is no harnes\.c"):
        built(repository, build=["true"], depends_on=["harnes.c"])
