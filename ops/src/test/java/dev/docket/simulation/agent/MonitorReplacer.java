package dev.docket.simulation.agent;

import static org.springframework.asm.Opcodes.ACC_STATIC;
import static org.springframework.asm.Opcodes.ACC_SYNCHRONIZED;
import static org.springframework.asm.Opcodes.ALOAD;
import static org.springframework.asm.Opcodes.ASM9;
import static org.springframework.asm.Opcodes.ATHROW;
import static org.springframework.asm.Opcodes.F_FULL;
import static org.springframework.asm.Opcodes.INVOKESTATIC;
import static org.springframework.asm.Opcodes.IRETURN;
import static org.springframework.asm.Opcodes.MONITORENTER;
import static org.springframework.asm.Opcodes.MONITOREXIT;
import static org.springframework.asm.Opcodes.POP;
import static org.springframework.asm.Opcodes.RETURN;

import dev.docket.simulation.scheduler.Monitors;
import org.springframework.asm.ClassVisitor;
import org.springframework.asm.Label;
import org.springframework.asm.MethodVisitor;
import org.springframework.asm.Type;

/** Turns synchronized blocks and methods into calls of {@link Monitors}. */
final class MonitorReplacer extends ClassVisitor {
  static final String MONITORS = Type.getInternalName(Monitors.class);

  private String owner;

  MonitorReplacer(ClassVisitor next) {
    super(ASM9, next);
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    owner = name;
    super.visit(version, access, name, signature, parent, interfaces);
  }

  @Override
  public MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    boolean isSynchronized = (access & ACC_SYNCHRONIZED) != 0;
    return new MethodVisitor(
        ASM9,
        super.visitMethod(access & ~ACC_SYNCHRONIZED, name, descriptor, signature, exceptions)) {
      private final Label body = new Label();

      @Override
      public void visitCode() {
        super.visitCode();
        if (isSynchronized) {
          if ((access & ACC_STATIC) == 0) {
            super.visitVarInsn(ALOAD, 0);
          } else {
            super.visitLdcInsn(Type.getObjectType(owner));
          }
          visitInsn(MONITORENTER);
          super.visitLabel(body);
        }
      }

      @Override
      public void visitInsn(int opcode) {
        if (opcode == MONITORENTER) {
          super.visitMethodInsn(INVOKESTATIC, MONITORS, "enter", "(Ljava/lang/Object;)V", false);
        } else if (opcode == MONITOREXIT) {
          super.visitInsn(POP);
          exit();
        } else {
          if (isSynchronized && opcode >= IRETURN && opcode <= RETURN) {
            exit();
          }
          super.visitInsn(opcode);
        }
      }

      @Override
      public void visitMaxs(int stack, int locals) {
        if (isSynchronized) {
          var handler = new Label();
          super.visitTryCatchBlock(body, handler, handler, null);
          super.visitLabel(handler);
          super.visitFrame(F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
          exit();
          super.visitInsn(ATHROW);
        }
        super.visitMaxs(Math.max(stack, 1), locals);
      }

      private void exit() {
        super.visitMethodInsn(INVOKESTATIC, MONITORS, "exit", "()V", false);
      }
    };
  }
}
