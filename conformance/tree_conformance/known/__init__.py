"""The known-failure list: its entries, its draft and its recorded answers."""
