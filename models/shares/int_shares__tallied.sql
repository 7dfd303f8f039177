{{ onomast.tallied_shares() }}
