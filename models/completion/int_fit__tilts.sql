{{ onomast.fit_tilts() }}
