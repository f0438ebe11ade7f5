from tests.spaces.fixtures import (
    cache_directory,
    conllu_path,
    sqlite_db,
    sqlite_store,
    text_path,
    write_file,
)

__all__ = ["cache_directory", "conllu_path", "sqlite_db", "sqlite_store", "text_path", "write_file"]
