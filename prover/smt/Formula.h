// One statement about two programs, as a formula that needs nothing else.
//
// Bits are a value and a mask of where it is defined. What a statement does not
// unfold is a variable, called a leaf, and the certificate's claims on leaves
// are its premises.

#ifndef REGPROOF_PROVER_SMT_FORMULA_H
#define REGPROOF_PROVER_SMT_FORMULA_H

#include "prover/model/Product.h"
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

  /// Resolved \p Pieces, with \p Depth levels of exact operations unfolded.
  Masked encode(Side Of, llvm::ArrayRef<Piece> Pieces, unsigned Depth = 0);
  /// The low \p Width bits of any operation or event, in terms of its
  /// arguments.
  Term result(Side Of, NodeId Id, unsigned Width);
  Term refines(Masked Before, Masked After);

  /// Holds where \p Goal is false, although the claims on the leaves are true.
  /// Those on the nodes of \p Unproved do not count.
  Term violates(Term Goal, std::optional<Relation> Unproved = std::nullopt);
  /// Likewise for a claim by Algebra.
  Term violatesIdentity(const Claim &C);

private:
  std::string name(llvm::StringRef Stem, uint64_t Key);
  Masked leaf(Side Of, Piece P);
  Term word(Side Of, NodeId Id, unsigned Index);
  Term compute(Side Of, NodeId Id, unsigned Depth);
  llvm::SmallVector<Term> arguments(Side Of, NodeId Id, unsigned Depth);
  void assumeClaims(Piece B, Piece A, Term &Goal);

  const Product &Programs;
  const Certificate &Proof;
  const ClaimIndex &Claims;
  Solver &Z3;
  llvm::SmallDenseMap<std::pair<llvm::StringRef, uint64_t>, unsigned> Names;
  std::array<llvm::SmallVector<Piece>, 2> Leaves;
  /// By kind and width: what each side's unfolded operations promise.
  llvm::SmallDenseMap<std::pair<Op, unsigned>, std::array<uint32_t, 2>>
      Promises;
  bool Multiplies = false;
  llvm::SmallVector<Term> Premises;
};

} // namespace regproof::prover

#endif
