import shutil


def test_a_list_is_rehearsed_imported_edited_and_exported(run, folders, tmp_path):
    staff, photos, gallery = tmp_path / "staff.csv", tmp_path / "photos", tmp_path / "gallery"
    staff.write_text("First name;Last name;Badge\nAsh;Tree;E1\nBérénice;Birch;E2", encoding="utf-8")
    photos.mkdir()
    shutil.copy(folders / "enroll/ash/01.jpg", photos / "E1.jpg")
    dry = run("import", staff, "--photos", photos, "--dry-run", "--json", "--gallery", gallery)
    assert (dry.status, gallery.exists(), "2 added" in dry.err) == (0, False, True)
    done = run("import", staff, "--photos", photos, "--json").json
    assert [line | {"subject_id": None} for line in done] == dry.json
    assert [(line["subject_id"], line["added"]) for line in done] == [(1, 1), (2, 0)]
    assert run("verify", "e1", folders / "probe/ash/07.jpg").status == 0
    assert run("people", "--only", "not-enrolled").out == run("people", "--search", "berenice").out
    assert "has the reference E1" in run("edit", "E2", "--reference", "E1").err
    assert run("enroll", "E2", folders / "enroll/birch").out.startswith("Bérénice Birch (ID 2)")
    assert run("edit", "E1", "E2", "--inactive").status == 0
    assert [line["active"] for line in run("people", "--json").json] == [False, False]
    assert [run("people", "--export", tmp_path / "out.csv").status for _ in range(2)] == [0, 2]
    assert "2 unchanged" in run("import", tmp_path / "out.csv").err
