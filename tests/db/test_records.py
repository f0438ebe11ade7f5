from dataclasses import dataclass, field

from resource_db.db.records import ResourceKind, ResourceMetadata, ResourceSpec


@dataclass(frozen=True)
class SampleMetadata(ResourceMetadata):
    is_parsed: bool = field(default=False, metadata={"key": "parsed"})
    source: str | None = None


def test_metadata_fields_map_to_stored_keys():
    spec = ResourceSpec("tales", ResourceKind.CORPUS, "en", "0", details={"parsed": True, "x": 1})
    metadata = SampleMetadata.from_resource(spec)
    assert metadata == SampleMetadata(is_parsed=True)
    assert metadata.to_details() == {"parsed": True}


def test_kind_has_the_representation_of_its_stored_value():
    assert repr([ResourceKind.LANGUAGE_MODELS]) == "['language-models']"
