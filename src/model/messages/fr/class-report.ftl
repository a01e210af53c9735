## The class's report

index-causes-order = Les plus coûteuses d'abord, selon le total des points perdus.
index-lost = −{ $points } pt
index-most-failed = Les tests les moins réussis
index-found = Seuls les étudiants qui répondent à « { $search } » sont affichés : { $count } sur { $total }.
index-found-none = Aucun étudiant ne répond à « { $search } ».
