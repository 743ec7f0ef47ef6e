// One statement about two programs, as a formula that needs nothing else.
//
// Bits are a value and a mask of where it is defined. What a statement does not
// unfold is a variable, called a leaf, and the certificate's claims on leaves
// are its premises.

#ifndef REGPROOF_PROVER_SMT_FORMULA_H
#define REGPROOF_PROVER_SMT_FORMULA_H

#include "prover/recast/Product.h"
#include "prover/smt/Solver.h"

namespace regproof::prover {

class Formula {
public:
  struct Masked {
    Term Bits, Defined;
  };

  /// \p Proof must be well formed.
  Formula(const Product &Programs, const Certificate &Proof,
          const ClaimIndex &Claims, Solver &Z3)
      : Programs(Programs), Proof(Proof), Claims(Claims), Z3(Z3) {}

  /// Has encode() look into \p Id, if it is an exact operation.
  void unfold(Side Of, NodeId Id) { Unfolded.try_emplace({Of, Id}); }
  /// \p Pieces must be resolved. Encode Before's first.
  Masked encode(Side Of, llvm::ArrayRef<Piece> Pieces);
  /// The low \p Width bits of any operation or event, in terms of its
  /// arguments.
  Term result(Side Of, NodeId Id, unsigned Width);
  Term refines(Masked Before, Masked After);

  /// Holds where \p Goal is false, although the claims on the leaves are true.
  Term violates(Term Goal);
  /// Likewise for a claim by Algebra.
  Term violatesIdentity(const Claim &C);

private:
  std::string name(llvm::StringRef Stem, uint64_t Key);
  Masked leaf(Side Of, Piece P);
  Term word(Side Of, NodeId Id, unsigned Index);
  Term compute(Side Of, NodeId Id);
  llvm::SmallVector<Term> arguments(Side Of, NodeId Id);
  std::optional<Masked> counterpart(Piece A);
  bool mayAssume(Piece B, Piece A) const;
  void assumeClaims(Piece B, Piece A);
  Term dependsOn(Side Of, llvm::ArrayRef<Piece> Pieces, NodeId Source,
                 llvm::DenseMap<NodeId, Term> &Known);
  Term keepsPromises(Relation R);

  const Product &Programs;
  const Certificate &Proof;
  const ClaimIndex &Claims;
  Solver &Z3;
  llvm::SmallDenseMap<std::pair<llvm::StringRef, uint64_t>, unsigned> Names;
  std::array<llvm::SmallVector<Piece>, 2> Leaves;
  struct Promiser {
    NodeId Id;
    Node Is;
    llvm::SmallVector<Term> Args;
  };
  /// By side: the unfolded operations that promise something.
  std::array<llvm::SmallVector<Promiser, 0>, 2> Promisers;
  /// With their terms, once those are made.
  llvm::SmallDenseMap<std::pair<unsigned, NodeId>, Term> Unfolded;
  /// No claim on its nodes is assumed.
  std::optional<Relation> Unproved;
  llvm::SmallVector<Term> Premises;
};

} // namespace regproof::prover

#endif
