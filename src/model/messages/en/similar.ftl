index-look-alikes-how = Programs that share much that the rest of the class does not have, the closest first. Given code counts for nothing. A score is a reason to look and no proof: no mark is changed, and no student sees it.
similar-percent = { $percent }%
similar-same-answers = same wrong answers
similar-other-pairs = Other pairs
similar-passages = { $count ->
    [0] What they share is scattered, so no passage is marked.
    [one] One passage matches.
   *[other] { $count } passages match. Each has the same number on both sides.
    }
similar-wrong-answers = { $others ->
    [0] Both give the same wrong answers, which nobody else gives.
    [one] Both give the same wrong answers, as one other program does.
   *[other] Both give the same wrong answers, as { $others } other programs do.
    }
similar-dismiss = Dismiss: not a copy
similar-dismissed = Dismissed pairs
similar-is-dismissed = dismissed
similar-was-dismissed = a pair of look-alikes was dismissed
similar-restore = List it again
similar-next = Next pair
similar-comment = Comment, which the student reads
against-itself = { $path } is this very class, so everyone would match themselves. `--against` takes the work of another year.
against-nothing = { $path } holds no source for any of these exercises: { $exercises }. If they had other ids, give `--against` that year's submissions instead of its results.
