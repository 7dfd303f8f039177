{{ onomast.scored_cells() }}
