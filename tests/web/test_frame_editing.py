def test_edit_page_renames_an_element_and_confirms_suggested_mappings(create_client, db):
    client = create_client(db, curator="first")
    assert client.get("/frame/Killing").tree.xpath("//a[@href='/edit/Killing']")
    stale_token = client.get("/edit/Killing").tree.xpath("//*[@name='state_token']/@value")[0]
    fields = {"operation": "update_element", "fe": "Killer", "core_type": "Core"}
    client.post("/edit/Killing", new_name="Donor", definition="The Killer.", **fields)
    assert [row.summary for row in db.history()] == ["renamed Killer to Donor"]
    assert "renamed Killer to Donor" in client.get("/history").text

    page = client.get("/edit/Killing", relation_type="Using", parent="Giving")
    assert page.tree.xpath("//select[@name='selected_fe']/option[@selected]/@value") == ["Donor"]
    client.post(
        "/edit/Killing",
        operation="relate",
        relation_type="Using",
        parent="Giving",
        parent_fe=["Donor", "Recipient", "Theme"],
        stored_fe=["", "", ""],
        selected_fe=["Donor", "Victim", ""],
    )
    assert [
        (row.parent_fe, row.fe) for row in db.list_mappings("Killing") if row.type == "Using"
    ] == [("Donor", "Donor"), ("Recipient", "Victim")]

    response = create_client(db, curator="second").send(
        "/edit/Killing", operation="define", definition="Text.", state_token=stale_token
    )
    assert response.status_code == 409
