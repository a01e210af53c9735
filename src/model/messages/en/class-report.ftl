## The class's report

index-causes-order = The costliest first, by the points that its students lose in all.
index-lost = −{ $points } pt
index-most-failed = The most failed checks
index-found = Only the students who match “{ $search }” are shown: { $count } of { $total }.
index-found-none = No student matches “{ $search }”.
