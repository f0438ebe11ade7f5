"""Proposals by use take their frame scores from the annotator, if there is one."""

from resource_db.evidence import use_scorers
from tests.samples.wordnet import write_wordnet


def test_annotator_scores_uses_unless_the_extra_is_missing(trained, tmp_path, monkeypatch):
    def assign_frame(sentence):
        return trained.assign("kill.v", sentences=sentence)[0].frame

    trained.import_wordnet(write_wordnet(tmp_path / "wn"))
    trained.train()
    with monkeypatch.context() as patch:
        patch.delattr(use_scorers.SpaceScorer, "score_uses")
        assert assign_frame("The hunter killed a wolf.") == "Killing"
        assert assign_frame("The hunter killed a project.") == "Process_stop"
        path = tmp_path / "plans.txt"
        path.write_text("The farmer killed a plan.\nThe doctor killed a deal.", encoding="utf-8")
        assert trained.assign(["kill.v", "slay.v"], corpus=path)[0].frame == "Process_stop"
    monkeypatch.setattr(use_scorers, "has_full_extra", lambda: False)
    monkeypatch.delattr(use_scorers.AnnotatorScorer, "score_uses")
    assert assign_frame("The hunter killed a project.") == "Process_stop"
