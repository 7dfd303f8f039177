{{ onomast.benchmarked_shares() }}
